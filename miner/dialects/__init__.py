"""How each engine spells SQL. Nothing here connects to one."""
