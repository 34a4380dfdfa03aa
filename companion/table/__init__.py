"""The running table: its queue, seats, referee and views."""
