/** Borrow a book, and show when it is due or why it was refused. */
async function borrow(isbn) {
  const token = document.querySelector("#token").value;
  const response = await fetch("/api/loans", {
    method: "POST",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify({ isbn }),
  });
  const answer = await response.json();
  document.querySelector("#message").textContent = response.ok ? `Due on ${answer.due}.` : answer.detail;
}

/** List the library's books, each with a button that borrows it. */
async function showBooks() {
  const response = await fetch("/api/books");
  for (const book of await response.json()) {
    const button = document.createElement("button");
    button.textContent = "Borrow";
    button.addEventListener("click", () => borrow(book.isbn));
    const item = document.createElement("li");
    item.append(book.title, " ", button);
    document.querySelector("#books").append(item);
  }
}

showBooks();
