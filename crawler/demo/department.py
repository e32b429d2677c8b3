"""An invented Greek university department, with a laboratory and a course server on subdomains."""

from random import Random

from crawler.demo.replies import links, page, pdf, plain, redirect, sitemap, word
from crawler.demo.server import Reply, Route, Visit, Web

HOST = "ece.university.test"
NAMES = (HOST, f"www.{HOST}", f"lab.{HOST}", f"eclass.{HOST}")
TIMETABLE, FORM, GRADES = "/files/timetable.pdf", "/files/thesis.docx", "/private/grades/"

_COURSES = {
    "circuits": "Ηλεκτρικά Κυκλώματα",
    "signals": "Σήματα και Συστήματα",
    "networks": "Δίκτυα Υπολογιστών",
    "databases": "Βάσεις Δεδομένων",
    "algorithms": "Αλγόριθμοι",
    "robotics": "Ρομποτική",
    "energy": "Ανανεώσιμες Πηγές Ενέργειας",
    "antennas": "Κεραίες και Διάδοση",
    "compilers": "Μεταγλωττιστές",
    "security": "Ασφάλεια Συστημάτων",
}
_REMARKS = (
    "Η παρακολούθηση του εργαστηρίου είναι υποχρεωτική.",
    "Οι ασκήσεις παραδίδονται κάθε δεύτερη εβδομάδα.",
    "Ο βαθμός προκύπτει από γραπτή εξέταση και ομαδική εργασία.",
    "Οι διαλέξεις γίνονται στο μεγάλο αμφιθέατρο.",
    "Χρειάζονται βασικές γνώσεις μαθηματικών και προγραμματισμού.",
    "Στα μέσα του εξαμήνου γίνεται προαιρετική πρόοδος.",
)
_MENU = links({"/": "Αρχική", "/courses/": "Μαθήματα", "/news/": "Ανακοινώσεις", "/contact/": "Επικοινωνία"})
_GUIDE = (
    "Οδηγός σπουδών\nΟι σπουδές διαρκούν δέκα εξάμηνα και ολοκληρώνονται με διπλωματική εργασία.",
    "Πρακτική άσκηση\nΗ πρακτική άσκηση διαρκεί τρεις μήνες και γίνεται μετά το έκτο εξάμηνο.",
)
_LECTURES = (
    ("Ημέρα", "Ώρα", "Μάθημα", "Αίθουσα"),
    ("Δευτέρα", "09:00", "Αλγόριθμοι", "Α1"),
    ("Δευτέρα", "11:00", "Ρομποτική", "Β2"),
    ("Δευτέρα", "13:00", "Μεταγλωττιστές", "Α1"),
    ("Τρίτη", "09:00", "Βάσεις Δεδομένων", "Β2"),
    ("Τρίτη", "12:00", "Κεραίες και Διάδοση", "Γ3"),
)
_NEWS = {
    "/news/exams/": "Πρόγραμμα εξετάσεων",
    "/news/enrolment/": "Εγγραφές πρωτοετών",
    "/news/library/": "Κλειστή βιβλιοθήκη",
}


class Department:
    def __init__(self, web: Web) -> None:
        self._web = web
        self.start_url = web.url(HOST)
        self.routes = web.add_site(*NAMES[:2], address="127.0.0.2")
        self._add_main_site()
        self._add_subdomains()

    def edit(self) -> None:
        """A week passes: two pages and a PDF change, a page is new and one is gone. The rest is no change."""
        news = {url: title for url, title in _NEWS.items() if url != "/news/library/"}
        del self.routes["/news/library/"]
        self.routes["/news/"] = _page("Ανακοινώσεις", links(news | {"/news/awards/": "Υποτροφίες αριστείας"}))
        self.routes["/news/awards/"] = _page(
            "Υποτροφίες αριστείας", "<p>Το Τμήμα προκηρύσσει τρεις υποτροφίες. Οι αιτήσεις γίνονται στη γραμματεία.</p>"
        )
        self.routes["/news/exams/"] = _exams(day=19, room="Αμφιθέατρο")
        self.routes["/files/fees.pdf"] = _fees(650)
        self.routes["/files/guide.pdf"] = pdf(*_GUIDE, title="Οδηγός σπουδών", producer="saved again")
        self._list_pages()

    def _add_main_site(self) -> None:
        elsewhere = {
            "/files/guide.pdf": "Οδηγός σπουδών",
            "/files/fees.pdf": "Δίδακτρα μεταπτυχιακού",
            TIMETABLE: "Ωρολόγιο πρόγραμμα",
            FORM: "Αίτηση για διπλωματική εργασία",
            "/files/old-timetable.pdf": "Παλαιό ωρολόγιο πρόγραμμα",  # a broken link
            "/secretariat": "Γραμματεία",
            GRADES: "Βαθμολογίες",
            self._web.url(NAMES[2]): "Εργαστήριο Ρομποτικής",
            self._web.url(NAMES[3]): "Ηλεκτρονική τάξη",
        }
        welcome = "<p>Καλώς ήρθατε στο Τμήμα. Εδώ θα βρείτε τα μαθήματα, τις ανακοινώσεις και τους κανονισμούς.</p>"
        self.routes |= {
            "/robots.txt": plain(f"User-agent: *\nDisallow: /private/\nSitemap: {self.start_url}sitemap.xml\n"),
            "/": _page("Τμήμα Ηλεκτρολόγων Μηχανικών", welcome + links(elsewhere)),
            "/contact/": _page("Επικοινωνία", "<p>Η γραμματεία δέχεται το κοινό κάθε πρωί, στο ισόγειο.</p>"),
            "/secretariat": redirect("/contact/"),
            "/history/": _page("Ιστορία", "<p>Αυτή η σελίδα υπάρχει μόνο στον χάρτη του ιστοτόπου.</p>"),
            "/news/": _page("Ανακοινώσεις", links(_NEWS)),
            "/news/exams/": _exams(day=12, room="Αίθουσα"),
            "/news/enrolment/": _page("Εγγραφές πρωτοετών", "<p>Οι εγγραφές γίνονται ηλεκτρονικά τον Σεπτέμβριο.</p>"),
            "/news/library/": _page("Κλειστή βιβλιοθήκη", "<p>Η βιβλιοθήκη θα μείνει κλειστή λόγω απογραφής.</p>"),
            "/courses/": _page("Μαθήματα", links({f"/courses/{slug}/": name for slug, name in _COURSES.items()})),
            "/files/guide.pdf": pdf(*_GUIDE, title="Οδηγός σπουδών"),
            "/files/fees.pdf": _fees(600),
            TIMETABLE: pdf("Ωρολόγιο πρόγραμμα", table=_LECTURES),
            FORM: word("Αίτηση για διπλωματική εργασία", "Η αίτηση κατατίθεται στη γραμματεία ως τις 30 Οκτωβρίου."),
        }
        for slug, name in _COURSES.items():
            remarks = " ".join(Random(slug).sample(_REMARKS, 3))
            self.routes[f"/courses/{slug}/"] = _page(
                name,
                f"<p>Το μάθημα «{name}» διδάσκεται τέσσερις ώρες την εβδομάδα.</p><h2>Οδηγίες</h2><p>{remarks}</p>",
            )
        self._list_pages()

    def _list_pages(self) -> None:
        self.routes["/sitemap.xml"] = sitemap(self._web.url(HOST, path) for path in self.routes if path.endswith("/"))

    def _add_subdomains(self) -> None:
        laboratory = self._web.add_site(NAMES[2], address="127.0.0.2")
        laboratory["/"] = page("Εργαστήριο Ρομποτικής", links({"/safety.pdf": "Κανόνες ασφαλείας"}), language="el")
        laboratory["/safety.pdf"] = pdf("Κανόνες ασφαλείας\nΚανείς δεν πλησιάζει τον βραχίονα όσο αυτός κινείται.")
        courses = self._web.add_site(NAMES[3], address="127.0.0.3")
        notes = {f"/notes/{slug}.pdf": name for slug, name in list(_COURSES.items())[:3]}
        courses["/"] = page("Ηλεκτρονική τάξη", links(notes), language="el")
        for path, name in notes.items():
            courses[path] = pdf(f"Σημειώσεις: {name}\nΟρισμοί, παραδείγματα και λυμένες ασκήσεις για το μάθημα.")


def _page(title: str, main: str) -> Route:
    """Its visitor counter makes every answer differ from the last."""

    def answer(visit: Visit) -> Reply:
        return page(title, main, language="el", menu=_MENU, footer=f"Επισκέπτες: {int(visit.time * 1000) % 10**6}")

    return answer


def _exams(day: int, room: str) -> Route:
    return _page(
        "Πρόγραμμα εξετάσεων",
        "<p>Οι φοιτητές προσέρχονται στις εξετάσεις με την ακαδημαϊκή τους ταυτότητα.</p>"
        "<table><tr><th>Μάθημα</th><th>Ημερομηνία</th><th>Χώρος</th></tr>"
        "<tr><td>Αλγόριθμοι</td><td>9 Ιουνίου</td><td>Αίθουσα Α</td></tr>"
        f"<tr><td>Βάσεις Δεδομένων</td><td>{day} Ιουνίου</td><td>{room} Β</td></tr></table>",
    )


def _fees(euros: int) -> Reply:
    return pdf(f"Δίδακτρα μεταπτυχιακού\nΤα δίδακτρα είναι {euros} ευρώ το εξάμηνο και πληρώνονται σε δύο δόσεις.")
