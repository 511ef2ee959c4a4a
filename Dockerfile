# One image for every service and command. It holds the npm package and the dependencies that the lockfile names.
FROM node:24-slim AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm pack && mkdir /app && tar --extract --file opsgate-*.tgz --strip-components 1 --directory /app
WORKDIR /app
COPY package-lock.json ./
# The files have the modes of the checkout, which may be closed to other users.
RUN npm ci --omit=dev --ignore-scripts && chmod -R a+rX .

FROM node:24-slim
COPY --from=build /app /opt/opsgate
# A new volume takes the owner of the folder that it covers.
RUN install --directory --owner node --group node --mode 700 /var/lib/opsgate
# The user `node`, given by number so that an orchestrator can tell that it is not root.
USER 1000:1000
WORKDIR /var/lib/opsgate
ENV NODE_ENV=production
ENTRYPOINT ["node", "/opt/opsgate/dist/package/cli-main.js"]
CMD ["--help"]
