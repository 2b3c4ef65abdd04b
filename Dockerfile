FROM python:3.12-slim

# To train, or to use a GPU, build with EXTRAS=parquet,train. That brings gigabytes of CUDA.
ARG EXTRAS=parquet
COPY . /tmp/lusr
RUN pip install --no-cache-dir "/tmp/lusr[$EXTRAS]" && useradd --create-home --uid 1000 lusr
USER lusr
WORKDIR /home/lusr

# The image holds its models, so that a container needs no network.
RUN lusr score /tmp/lusr/assets/examples/essay.txt \
    && lusr changes /tmp/lusr/assets/examples/two-voices.txt \
    && lusr embed /tmp/lusr/assets/examples/query.txt --out /tmp/example.npy \
    && python -c "from lusr_core.models.hub import MEANING_MODEL, locate; locate(MEANING_MODEL)"

# Without the limit, each of the server's threads keeps a heap of its own.
ENV MALLOC_ARENA_MAX=2 PYTHONUNBUFFERED=1
EXPOSE 7860
ENTRYPOINT ["lusr"]
CMD ["serve", "--host", "0.0.0.0", "--port", "7860"]
