"""What outlasts a mission: the missions' files, and the campaign's log."""
