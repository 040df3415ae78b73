"""Every variable of a study, declared once. Each module here declares one analysis's groups."""

from . import channel, choice, contrasts, information, scaling, sentences, words
from .declaration import Group

GROUPS: dict[str, Group] = {
    name: group
    for module in (sentences, channel, words, choice, information, contrasts, scaling)
    for name, group in module.GROUPS.items()
}
