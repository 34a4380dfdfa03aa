"""Times the tracker on one thread at 1080p, against decoding the same scene as a JPEG."""
