import pytest


@pytest.fixture
def saved(tmp_path):
    """Put text or bytes in a file, and return its path."""

    def save(content, name="in.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def validation_errors():
    """What Universal Dependencies' own validator finds at level 2 in a file with no trees."""
    from udtools.validator import Validator

    def validate(path):
        exclude = ["invalid-head", "unknown-head"]
        state = Validator(lang="ud", level=2, output=None).validate_files([str(path)])
        errors = (str(e) for e in state.error_tracker if e.is_error() and e.testid not in exclude)
        return list(errors)

    return validate
