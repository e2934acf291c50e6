# Not built or run by this project's tests. See docs/reference/server.md.
FROM node:24-bookworm-slim

WORKDIR /app
COPY package.json package-lock.json ./
# The server loads the source, so it needs the development packages too. None needs its install script.
RUN npm ci --ignore-scripts --include=dev --no-audit --no-fund
COPY . .
# The parser and the other child processes run from out/. The server keeps its threads beside langgraph.json.
RUN npx electron-vite build \
  && mkdir -p /data/threads /documents \
  && chown -R node:node /data \
  && ln -s /data/threads .langgraph_api

USER node
ENV FOOTNOTE_HOME=/data/footnote FOOTNOTE_SERVER_FOLDERS=/documents LANGGRAPH_CLI_NO_ANALYTICS=1
VOLUME /data
EXPOSE 2024
# There is no authentication: publish this port only on loopback, or to a proxy that has some.
CMD ["node_modules/.bin/langgraphjs", "dev", "--host", "0.0.0.0", "--no-browser", "--no-reload"]
