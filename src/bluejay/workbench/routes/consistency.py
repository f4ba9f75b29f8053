"""The routes of the Consistency view."""

from bluejay.workbench.routes.desk import Desk


class ConsistencyRoutes(Desk):
    pass
