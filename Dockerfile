FROM python:3.13-slim

WORKDIR /opt/greenroom
COPY . .
RUN pip install --no-cache-dir --requirement requirements.txt

# The user's home is the show's folder, so the embedding model is kept on the volume too.
RUN useradd --uid 1000 --home-dir /show --no-create-home greenroom \
    && install --directory --owner greenroom --group greenroom --mode 700 /show
ENV GREENROOM_HOME=/show HOME=/show PYTHONUNBUFFERED=1
USER greenroom
WORKDIR /show
VOLUME /show

ENTRYPOINT ["greenroom"]
CMD ["run"]
