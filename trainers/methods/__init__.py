"""One trainer a method, with their networks and losses."""
