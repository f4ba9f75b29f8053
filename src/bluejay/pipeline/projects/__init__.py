"""Bringing texts, their new versions and colleagues' work into a workbench project."""
