"""Teaching one component by itself."""

from bluejay.components.lesson import Lesson, Settings
from bluejay.data.layered_text import LABELS
from bluejay.evidence.block import Sources


def lesson(corpus, lexicon=None):
    """No other component comes before, so what the corpus lacks stays unknown."""
    return Lesson(corpus, Sources(lexicon), Settings({*LABELS}), lambda text, layers: text, {})
