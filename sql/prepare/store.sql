{{ source }}
