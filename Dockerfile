FROM python:3.11-slim AS build
WORKDIR /source
COPY requirements.txt ./
RUN python -m venv /opt/upgradegate \
 && /opt/upgradegate/bin/pip install --no-cache-dir --only-binary :all: -r requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY schemas schemas
COPY webhook webhook
RUN /opt/upgradegate/bin/pip install --no-cache-dir --no-deps . \
 && /opt/upgradegate/bin/pip uninstall --yes pip

FROM python:3.11-slim
COPY --from=build /opt/upgradegate /opt/upgradegate
ENV PATH=/opt/upgradegate/bin:$PATH
# A number, so that the kubelet can verify runAsNonRoot. Any other UID works too.
USER 65532:65532
WORKDIR /tmp
EXPOSE 8443
ENTRYPOINT ["upgradegate"]
CMD ["serve", "--bind", "0.0.0.0:8443"]
