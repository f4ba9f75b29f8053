"""Interlinear text from FLEx, ELAN, Toolbox and CLDF: reading it, and adding tags to a copy."""
