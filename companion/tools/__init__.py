"""What runs beside the table: the doctor, backups, teaching and recordings."""
