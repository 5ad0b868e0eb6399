FROM python:3.11-slim

ENV ORT_DISABLE_TELEMETRY=1 HF_HUB_DISABLE_TELEMETRY=1

# Workers of the heavy queue add `train`.
ARG EXTRAS=postgres,cohort

COPY pyproject.toml README.md NOTICE /source/
COPY shared /source/shared
COPY services /source/services
COPY workers /source/workers
RUN pip install --no-cache-dir "/source[${EXTRAS}]" && rm -r /source

RUN useradd --create-home --uid 10001 eligo
USER eligo
WORKDIR /home/eligo

# Annotating once builds the lexicon's index, so that workers start without doing so.
RUN echo "Adults with asthma" | eligo annotate - --format jsonl > /dev/null

EXPOSE 8000
CMD ["eligo", "worker"]
