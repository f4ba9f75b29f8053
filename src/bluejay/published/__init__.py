"""The papers' methods, with their grids, selection and voting."""
