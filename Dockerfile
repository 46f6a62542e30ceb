FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/views/assets views/assets
COPY --from=build /app/fixtures/demo fixtures/demo
RUN ln -s /app/dist/server/main.js /usr/local/bin/saydo && install -d -o node -g node /data
ENV NODE_ENV=production SAYDO_DATA=/data SAYDO_LOG=info
USER node
VOLUME /data
EXPOSE 3000
ENTRYPOINT ["saydo"]
CMD ["serve", "--host", "0.0.0.0"]
