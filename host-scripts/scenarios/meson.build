# SPDX-License-Identifier: MIT
foreach name : ['aging-contention', 'aging-cost', 'bare', 'ci', 'memcached', 'memcg-overhead',
                'multichase', 'power9-memcached', 'reclaim-quality', 'reclaim-sharing', 'smoke',
                'vm-scalability']
  configure_file(input: name + '.ini', output: '@PLAINNAME@', copy: true,
    install_dir: data_dir / 'scenarios')
endforeach
