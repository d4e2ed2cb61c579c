"""A request that the site turns down."""


class RefusedRequestError(Exception):
    """`phrase` is a key in translations/, and `values` fill its gaps."""

    def __init__(self, phrase: str, status: int = 400, **values: object) -> None:
        super().__init__(phrase)
        self.phrase, self.status, self.values = phrase, status, values


def not_found() -> RefusedRequestError:
    """Also for what is another's, so that nobody learns that it exists."""
    return RefusedRequestError("not_found", 404)
