"""Groups turns by the request that they serve: a command, with its answers, corrections and confirmation."""

from despachante.frontend.state.chat import Turn


def threads(turns: list[Turn]) -> list[list[Turn]]:
    found: list[list[Turn]] = []
    for turn in turns:
        if found and found[-1][-1].waiting and not (turn.message.typed and turn.command is not None):
            found[-1].append(turn)
        else:
            found.append([turn])
    return found
