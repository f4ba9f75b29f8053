"""The parts of a model. Each says which layers of the text it reads and writes."""
