"""What the standard library's containers do. `Option` and `Result` count as sequences of at most one."""

from mkdocs_repoplan.languages.expressions import Form
from mkdocs_repoplan.languages.language import Gives

_FORMS = {
    Form.SEQUENCE: """Option Result Vec VecDeque LinkedList BinaryHeap HashSet BTreeSet IndexSet Iterator
        IntoIterator DoubleEndedIterator ExactSizeIterator Iter IterMut IntoIter Peekable Drain Receiver
        Mutex RwLock RefCell Cell OnceCell OnceLock Weak AsRef AsMut Borrow""",
    Form.MAPPING: "HashMap BTreeMap IndexMap FxHashMap",
    Form.SAME: """Box Rc Arc Cow Pin Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard LazyLock LazyCell
        Lazy ManuallyDrop Future""",
}
GENERICS = {name: form for form, names in _FORMS.items() for name in names.split()}

_RESULTS = {
    Gives.ELEMENT: """unwrap expect unwrap_or unwrap_or_else unwrap_or_default unwrap_unchecked borrow
        borrow_mut get_or_init get_or_insert get_or_insert_with or_insert or_insert_with or_default""",
    Gives.SAME: """iter iter_mut into_iter as_ref as_mut as_deref as_deref_mut as_slice to_vec cloned copied
        rev filter skip take skip_while take_while step_by peekable by_ref chain fuse inspect drain collect
        ok ok_or ok_or_else or or_else map_err context with_context lock read write upgrade""",
    Gives.KEYS: "keys into_keys",
    Gives.VALUES: """values values_mut into_values get get_mut entry first first_mut last last_mut next
        next_back nth peek find pop pop_front pop_back front back recv try_recv min_by_key max_by_key""",
    Gives.PAIRS: "enumerate",
}
METHODS = {name: gives for gives, names in _RESULTS.items() for name in names.split()}
FOLDS = frozenset(
    {"fold", "try_fold", "scan", "map_err", "inspect_err", "or_else", "unwrap_or_else", "map_or_else"}
)
