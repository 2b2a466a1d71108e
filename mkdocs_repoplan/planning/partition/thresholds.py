"""The tuned numbers of the partition."""


class Thresholds:
    """The weights and ratios that decide what gets a page."""

    FINEST = 5
    """The first threshold that is tried. Anything lighter is next to nothing."""
    STEP = 1.1
    """The factor by which it rises: small enough not to overshoot the budget by much."""
    COARSEST = 1000
    """From here on even packages and top-level folders are merged, as the pages would be too many."""
    ONE_PAGE = 66
    """A folder below the top that weighs no more is never split."""
    SPLIT_FOLDER = 4
    """Nor is one that weighs no more than so many thresholds, as its pages would be thin."""
    SUBFOLDER = 0.75
    """The thresholds that a subfolder needs for a page: under one, as its authors have set it apart."""
    CROWDED_SUBFOLDER = 1.25
    """The same for one of many tiny siblings, which must stand out from them."""
    TOP_MODULE = 0.5
    """The thresholds that a top-level module needs."""
    NESTED_MODULE = 1.5
    """The thresholds that a deeper module needs, as its folder has a page for it already."""
    GROUP = 1.5
    """Light modules that get a page together need so much more than one module, having no common name."""
    INTERNAL = 2
    """The threshold is so much higher inside an internal folder."""
    ADVERTISED_BONUS = 8
    """How much more a module weighs that its authors put forward."""
    LIGHT_MODULE = 16
    """A module that weighs less shares the page of one that it is named after."""
    MAIN_FOLDER_SHARE = 0.7
    """A folder with this share of all weight is the project itself, and needs no section."""
    MAIN_PACKAGE_SHARE = 0.85
    """The same for a package of a monorepo, whose name the reader should otherwise see."""
    MAX_SIBLING_PAGES = 100
    """Among more sibling folders than this, being a package does not earn a page."""
    CROWD = 8
    """So many tiny sibling folders are instances of one thing, such as locales."""
