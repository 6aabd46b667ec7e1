<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-network-playground">
    <comment>Network Playground document</comment>
    <sub-class-of type="application/json"/>
    <icon name="network-playground"/>
    <glob pattern="*.playground"/>
  </mime-type>
</mime-info>
