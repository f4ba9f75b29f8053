"""The old name of `DmvParser`, until nothing imports it."""

from bluejay.published.parsing.dmv_parser import DmvParser

Parser = DmvParser
