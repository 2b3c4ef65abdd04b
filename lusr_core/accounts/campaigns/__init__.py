"""Accounts that share rare passages or write alike."""
