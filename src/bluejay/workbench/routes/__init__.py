"""What the page can ask for. The routes are internal: a release may change any of them."""

from bluejay.workbench.routes.consistency import ConsistencyRoutes
from bluejay.workbench.routes.examples import ExampleRoutes
from bluejay.workbench.routes.files import FileRoutes
from bluejay.workbench.routes.frame import FrameRoutes
from bluejay.workbench.routes.gloss import GlossRoutes
from bluejay.workbench.routes.morphemes import MorphemeRoutes
from bluejay.workbench.routes.search import SearchRoutes
from bluejay.workbench.routes.sentences import SentenceRoutes
from bluejay.workbench.routes.words import WordRoutes


class Routes(
    ConsistencyRoutes,
    ExampleRoutes,
    FileRoutes,
    FrameRoutes,
    GlossRoutes,
    MorphemeRoutes,
    SearchRoutes,
    SentenceRoutes,
    WordRoutes,
):
    pass
