"""Bytes into rows or text."""
