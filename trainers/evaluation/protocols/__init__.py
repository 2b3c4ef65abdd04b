"""The papers' protocols, which `lusr evaluate --protocol` runs."""
