FROM python:3.11-slim AS build

# pysimstring and medspacy-unqlite have no wheels for Linux on Arm, so pip compiles them there.
RUN apt-get update && apt-get install --yes --no-install-recommends g++

# Workers of the heavy queue add `train`.
ARG EXTRAS=postgres,cohort

COPY pyproject.toml README.md NOTICE /source/
COPY licences /source/licences
COPY shared /source/shared
COPY services /source/services
COPY workers /source/workers
RUN python -m venv /opt/eligo && /opt/eligo/bin/pip install --no-cache-dir "/source[${EXTRAS}]"


FROM python:3.11-slim

COPY --from=build /opt/eligo /opt/eligo
ENV PATH=/opt/eligo/bin:$PATH ORT_DISABLE_TELEMETRY=1 HF_HUB_DISABLE_TELEMETRY=1

RUN useradd --create-home --uid 10001 eligo
USER eligo
WORKDIR /home/eligo

# Annotating once builds the lexicon's index, so that workers start without doing so.
RUN echo "Adults with asthma" | eligo annotate - --format jsonl > /dev/null

EXPOSE 8000
CMD ["eligo", "worker"]
