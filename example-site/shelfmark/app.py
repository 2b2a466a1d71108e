"""The web application: the API under /api, and the page that uses it."""

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from shelfmark.errors import LibraryError
from shelfmark.routes import router

app = FastAPI(title="Shelfmark")
app.include_router(router)
app.mount("/", StaticFiles(packages=[("shelfmark", "static")], html=True))


@app.exception_handler(LibraryError)
def explain_refusal(request: Request, error: LibraryError) -> JSONResponse:
    """Answer 400 with the rule that the request broke."""
    return JSONResponse({"detail": str(error)}, status_code=400)
