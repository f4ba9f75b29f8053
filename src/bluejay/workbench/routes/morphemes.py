"""The routes of the Morphemes view."""

from bluejay.workbench.routes.desk import Desk


class MorphemeRoutes(Desk):
    pass
