FROM python:3.13-slim
COPY pyproject.toml README.md /src/
COPY shelfmark /src/shelfmark
RUN pip install --no-cache-dir /src

# The database and the queue are files in this folder.
WORKDIR /data
EXPOSE 8000
CMD ["uvicorn", "shelfmark.app:app", "--host", "0.0.0.0"]
