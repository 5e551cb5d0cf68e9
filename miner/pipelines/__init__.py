"""The whole job, written out to run where Python does not: as a SQL script, or as dbt models."""
