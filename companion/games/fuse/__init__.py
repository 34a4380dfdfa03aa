"""FUSE: ten minutes to defuse bombs with dice."""
