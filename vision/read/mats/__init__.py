"""Cards that dice are put on."""
