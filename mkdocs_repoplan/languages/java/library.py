"""What the generic types of Java's standard library do with their arguments."""

from mkdocs_repoplan.languages.expressions import Form
from mkdocs_repoplan.languages.language import Gives

_FORMS = {
    Form.SEQUENCE: """Iterable Iterator ListIterator Enumeration Collection List ArrayList LinkedList Vector
        Stack CopyOnWriteArrayList Set HashSet LinkedHashSet TreeSet SortedSet NavigableSet EnumSet Queue
        Deque ArrayDeque PriorityQueue BlockingQueue AbstractList AbstractSet Stream Optional ThreadLocal
        AtomicReference WeakReference SoftReference Future CompletableFuture""",
    Form.MAPPING: """Map HashMap LinkedHashMap TreeMap SortedMap NavigableMap EnumMap IdentityHashMap
        WeakHashMap ConcurrentMap ConcurrentHashMap AbstractMap Entry""",
    Form.FUNCTION: "Function BiFunction Supplier Callable Consumer BiConsumer Predicate BiPredicate",
}
_METHODS = {
    Gives.ELEMENT: """getFirst getLast getOrDefault computeIfAbsent first last next nextElement previous peek
        peekFirst peekLast poll pollFirst pollLast pop take remove removeFirst removeLast orElse orElseGet
        orElseThrow join""",
    Gives.SAME: """iterator listIterator descendingIterator stream parallelStream filter sorted distinct limit
        skip takeWhile dropWhile findFirst findAny min max subList reversed toList""",
    Gives.FIRST: "getKey",
    Gives.LAST: "get getValue apply call",
    Gives.KEYS: "keySet",
    Gives.VALUES: "values",
    Gives.PAIRS: "entrySet",
}
GENERICS = {name: form for form, names in _FORMS.items() for name in names.split()}
CONTAINER_METHODS = {name: gives for gives, names in _METHODS.items() for name in names.split()}
FOLDS = frozenset({"collect", "exceptionally", "toArray"})
WITHOUT_RESULT = frozenset({"Consumer", "BiConsumer", "Predicate", "BiPredicate"})
"""The function types whose last type argument is a parameter."""
