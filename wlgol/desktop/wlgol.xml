<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-life-pattern">
    <comment>Game of Life pattern</comment>
    <sub-class-of type="text/plain"/>
    <icon name="wlgol"/>
    <!-- *.rle is also image/rle. The lower weight leaves it that, unless the content matches. -->
    <glob pattern="*.rle" weight="40"/>
    <glob pattern="*.cells"/>
    <glob pattern="*.lif" weight="40"/>
    <glob pattern="*.life"/>
    <glob pattern="*.mc" weight="40"/>
    <glob pattern="*.mcl"/>
    <magic priority="40">
      <match type="string" offset="0" value="[M2]"/>
      <match type="string" offset="0" value="#Life 1.0"/>
      <match type="string" offset="0" value="#MCell"/>
      <match type="string" offset="0" value="!Name:"/>
      <match type="string" offset="0" value="#CXRLE "/>
      <match type="string" offset="0:3" value="#N "/>
      <match type="string" offset="0:3" value="#O "/>
      <match type="string" offset="0:3" value="#C "/>
      <match type="string" offset="0:8" value="x = ">
        <match type="string" offset="5:32" value=", y = "/>
      </match>
      <match type="string" offset="0:8" value="x=">
        <match type="string" offset="3:32" value=",y="/>
      </match>
    </magic>
  </mime-type>
</mime-info>
