FROM python:3.11-slim-bookworm AS build
RUN pip install --no-cache-dir 'uv>=0.8,<1'
ENV UV_PROJECT_ENVIRONMENT=/opt/voyager UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /source
# The libraries first, so that a change to Voyager doesn't install them again.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --extra telemetry --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --extra telemetry --no-editable

FROM python:3.11-slim-bookworm
# The fonts are for PDFs.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-noto-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home voyager \
    && install --directory --owner voyager --group voyager --mode 700 /data
COPY --from=build /opt/voyager /opt/voyager
ENV PATH=/opt/voyager/bin:$PATH PYTHONUNBUFFERED=1 VOYAGER_DATA_DIR=/data VOYAGER_LOG_FORMAT=json
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/ready/'); exit(c.getresponse().status != 200)"]
CMD ["voyager", "serve", "--host", "0.0.0.0"]
