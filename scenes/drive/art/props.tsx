<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="props" tilewidth="192" tileheight="192" tilecount="18" columns="6">
 <tileoffset x="-64" y="64"/>
 <image source="props.png" width="1152" height="576"/>
</tileset>
