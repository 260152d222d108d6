# One image for the service, for Scrapyd nodes and for single commands. See docs/deployment.md.
FROM python:3.12-slim

COPY . /source
RUN pip install --no-cache-dir "/source[scrapyd]" \
    && useradd --uid 1000 --create-home webwatch \
    && install --directory --owner webwatch /data \
    && chown --recursive webwatch /source

USER webwatch
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["webwatch", "serve", "--host", "0.0.0.0"]
