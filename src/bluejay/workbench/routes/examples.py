"""The routes that write examples for a paper."""

from bluejay.workbench.routes.desk import Desk


class ExampleRoutes(Desk):
    pass
