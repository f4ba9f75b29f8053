"""The routes of the Gloss view."""

from bluejay.workbench.routes.desk import Desk


class GlossRoutes(Desk):
    pass
