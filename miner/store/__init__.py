"""What a run leaves in the database: its tables, its views and the catalogue."""
