from errors import RefusalError


def refused(work, *arguments):
    """The rule that refuses it, or None."""
    try:
        work(*arguments)
    except RefusalError as refusal:
        return refusal.rule
    return None
