"""The tuned numbers of fault localization. `benchmarks/locating*.py` measure the result."""


class LocalizationWeights:
    """The unit is the fit of the file whose words are most like the issue's, which scores 1."""

    # Words.
    TITLE = 3
    """Added to a word's weight, which starts at 1, if the title has it. The title is the author's summary."""
    PATH_FIT = 2
    """A word in a file's path says more of what the file is about than one in its text."""
    GOOD_FIT = 4
    """The score of about two rare words of the title. If no text fits that well, none is scaled up to 1."""
    FEW_FILES = 100
    """A smaller repository counts as this large, so that a name in two files out of three is still rare."""

    # The strength of a lead, from 0 to 1.
    FRAME_DECAY = 0.5
    """A frame `n` calls away from the error has the strength `1 / (1 + n * FRAME_DECAY)`."""
    BARE_FILE_NAME = 0.5
    """A file's name without a folder may mean one of the reporter's own files."""
    FULL_QUOTE_WORDS = 6
    """A shorter quotation may match by chance, and weakens by the square of its length."""
    FULL_LABEL_WORDS = 3
    """A shorter label, such as "Save", may be meant in another sense, and weakens with its length."""
    NAME_IN_BODY = 0.5
    """A name that the title lacks may only be part of the example."""
    NAME_AS_WORD = 0.3
    """A name that is not written as code may be meant as English."""
    NAME_OF_VALUE = 0.5
    """A field or variable is defined in one place, and mostly goes wrong in another."""
    MIN_HISTORY = 0.05
    """A weaker lead from the history comes of a common word, and is not worth telling."""
    MAX_FILES_PER_LEAD = 3
    """A frame, path or quotation that fits more files points at none."""
    MAX_FILES_PER_NAME = 5
    """The same for a name, which overrides share."""

    # Adding up.
    INDIRECT_LEAD = 0.5
    """A quoted message shows where a fault is noticed, not its cause, and a callee is one among many."""
    URL = 2
    """A handler seldom has its URL's words, so it must outweigh the route table and the clients, which do."""
    HISTORY = 2
    """One commit that fits best has the strength 1/2, and so counts as much as the best fit of words."""
    RESOURCE = 0.9
    """A template, styles, SQL, configuration or a script. Source that fits as well is the likelier."""
    ON_TOPIC_FILE = 0.75
    """A test, document or other file outside the source, if the title speaks of its kind."""
    OFF_TOPIC_FILE = 0.25
    """Any other such file. Issues mention them more often than fixes change them."""

    # Confidence in the first file.
    STRONG_LEAD = 0.5
    """Needed for High: as strong as a rare name in the body, or a frame near the error."""
    FAIR_LEAD = 0.4
    """Enough for Medium, with a clear margin."""
    CLEAR_MARGIN = 0.25
    """The share of its score by which the first file must beat the second for High."""
    SOME_MARGIN = 0.1
    """Without a lead, Medium needs this margin, and a file that has the title's words."""
    MIN_TITLE_WORDS = 3
    """How many of the title's words that file must have, as fewer match by chance."""
    MIN_TITLE_SHARE = 0.6
    """The share of the title's words that it must have."""
