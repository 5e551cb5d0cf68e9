"""Association rules, mined inside your database."""
