"""A page as a tree whose leaves are objects: blocks of text with their links and images."""

from webwatch.pages.tree.branches import Branch, outline
from webwatch.pages.tree.leaves import Object
from webwatch.pages.tree.reader import objects

__all__ = ["Branch", "Object", "objects", "outline"]
